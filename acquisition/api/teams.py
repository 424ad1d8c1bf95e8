"""A study's team. Members can see it, and only an owner can change it."""

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from acquisition.accounts import access, teams
from acquisition.api.base import ID, ID_IN_PATH, StudyRoutes
from acquisition.models import Member
from acquisition.setup.serializers import StrictSerializer


class RoleSerializer(StrictSerializer):
    role = serializers.ChoiceField(Member.Role.choices)


class MemberSerializer(RoleSerializer):
    username = serializers.CharField(source="user.username", max_length=150)


class TeamInvitationSerializer(StrictSerializer):
    id = serializers.IntegerField(read_only=True)
    role = serializers.RegexField(
        f"^({'|'.join(teams.INVITED_ROLES)})$",
        default=access.VIEWER.value,
        error_messages={"invalid": "Use editor or viewer."},
    )
    expires_at = serializers.DateTimeField(read_only=True)


class TeamInvitationLinkSerializer(TeamInvitationSerializer):
    url = serializers.CharField(read_only=True, help_text="Works once, and is not shown again.")


class TeamRoutes(StudyRoutes):
    @extend_schema(responses=MemberSerializer(many=True))
    @action(["get"], detail=True)
    def team(self, request: Request, slug: str) -> Response:
        """The researchers, with their roles."""
        return self.page(teams.members(self.get_object()), MemberSerializer)

    @extend_schema(request=MemberSerializer, responses={201: MemberSerializer})
    @team.mapping.post
    def add_member(self, request: Request, slug: str) -> Response:
        """Add a researcher who has an account."""
        study, given = self.study_as(access.OWNER), self.valid(MemberSerializer)
        member = teams.add(study, given["user"]["username"], given["role"], self.user)
        return Response(MemberSerializer(member).data, status=201)

    @extend_schema(
        request=RoleSerializer, responses=MemberSerializer, parameters=[OpenApiParameter("username", str, "path")]
    )
    @action(["patch"], detail=True, url_path=r"team/(?P<username>[^/]+)")
    def member(self, request: Request, slug: str, username: str) -> Response:
        """Change a member's role. The last owner stays one."""
        study = self.study_as(access.OWNER)
        member, _ = teams.change_role(study, username, self.valid(RoleSerializer)["role"], self.user)
        return Response(MemberSerializer(member).data)

    @extend_schema(responses={204: None}, parameters=[OpenApiParameter("username", str, "path")])
    @member.mapping.delete
    def remove_member(self, request: Request, slug: str, username: str) -> Response:
        """Remove a member."""
        teams.remove(self.study_as(access.OWNER), username, self.user)
        return Response(status=204)

    @extend_schema(responses=TeamInvitationSerializer(many=True))
    @action(["get"], detail=True, url_path="team-invitations")
    def invitations(self, request: Request, slug: str) -> Response:
        """The invitations that can still be used."""
        return self.page(teams.invitations(self.study_as(access.OWNER)), TeamInvitationSerializer)

    @extend_schema(request=TeamInvitationSerializer, responses={201: TeamInvitationLinkSerializer})
    @invitations.mapping.post
    def invite(self, request: Request, slug: str) -> Response:
        """Make a link that lets one colleague join, with a new account if they need one."""
        study = self.study_as(access.OWNER)
        invitation, url = teams.invite(study, self.valid(TeamInvitationSerializer)["role"], self.user)
        return Response({**TeamInvitationSerializer(invitation).data, "url": url}, status=201)

    @extend_schema(responses={204: None}, parameters=ID_IN_PATH)
    @action(["delete"], detail=True, url_path=f"team-invitations/{ID}")
    def withdraw(self, request: Request, slug: str, id: str) -> Response:
        """Withdraw an invitation."""
        teams.withdraw(self.study_as(access.OWNER), int(id), self.user)
        return Response(status=204)
